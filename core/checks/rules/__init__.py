"""A module for each check, with its fixes. `core.checks.report` lists them."""
