"""Operations on pixel arrays that know nothing of documents or files."""
