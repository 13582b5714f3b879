from django.apps.registry import Apps
from django.db import migrations

# By the last part of the module path that jobs used to store.
NAMES = {
    "in_the_worker": "import",
    "close_season": "rollover",
    "run": "large_change",
    "take_back": "undo",
    "merge_them": "merge",
    "delete_it": "delete_record",
    "forget_them": "anonymise",
}
BOXES = (
    "uses_score",
    "uses_h_rating",
    "uses_championship",
    "uses_elo",
    "uses_pgp",
    "uses_season",
    "accepts_submissions",
)


def name_for(path: str) -> str:
    function = path.rpartition(".")[2]
    return NAMES.get(function, function)


def name_jobs(apps: Apps, schema_editor: object) -> None:
    for job in apps.get_model("laurels", "Job").objects.all():
        job.handler = name_for(job.handler)
        if path := job.arguments.pop("deed", None):
            job.arguments = {"action": name_for(path), "back": job.arguments["onward"], **job.arguments}
        if job.handler == "try_settings":
            # It held the whole form, less unticked boxes. Now what is missing is unchanged.
            job.arguments["typed"] = dict.fromkeys(BOXES, False) | job.arguments["typed"]
        job.save(update_fields=["handler", "arguments"])


class Migration(migrations.Migration):
    dependencies = [("laurels", "0002_rights_end_with_the_role")]
    operations = [migrations.RunPython(name_jobs)]
