from pathlib import Path

from core.commands.jobs import put_job, remove_job, rename_in_jobs
from core.model.export_job import ExportJob
from tests.core.sheets import blank

GIF, PNG = ExportJob(output=Path("a.gif"), format="gif"), ExportJob(output=Path("a.png"), format="sheet")


def test_a_job_replaces_the_one_with_its_output_and_goes_last():
    both = put_job(put_job(blank(), GIF), PNG)
    assert put_job(both, larger := GIF.but(scale=2)).jobs == (PNG, larger)
    assert remove_job(both, GIF.output).jobs == (PNG,)


def test_jobs_follow_a_renamed_animation():
    document = put_job(blank(), GIF.but(animations=("walk", "jump")))
    assert rename_in_jobs(document, "animations", {"walk": "run"}).jobs[0].animations == ("run", "jump")
