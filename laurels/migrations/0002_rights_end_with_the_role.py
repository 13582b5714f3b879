from hashlib import sha256

import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.utils import timezone


def find_makers(apps: Apps, schema_editor: object) -> None:
    """A token had only its maker's name at the time. For an account renamed since, the history says whose that was."""
    accounts = apps.get_model(settings.AUTH_USER_MODEL).objects
    for token in apps.get_model("laurels", "Token").objects.all():
        changes = token.league.changes.filter(who=token.created_by).exclude(user=None).order_by("-id")
        maker = accounts.filter(username=token.created_by, date_joined__lte=token.created_at).first()
        token.made_by = maker = maker or accounts.filter(pk=changes.values("user")[:1]).first()
        if maker and not token.revoked_at:
            is_staff = maker.is_superuser or token.league.memberships.filter(user=maker, role="staff").exists()
            token.revoked_at = None if is_staff and maker.is_active else timezone.now()
        token.save()


def note_passwords(apps: Apps, schema_editor: object) -> None:
    links = apps.get_model("laurels", "Invitation").objects.exclude(account=None)
    for pk, password in links.values_list("pk", "account__password"):
        links.filter(pk=pk).update(password_digest=sha256(password.encode()).hexdigest())


class Migration(migrations.Migration):
    dependencies = [
        ("laurels", "0001_initial"),
        ("leagues", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="password_digest",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="token",
            name="made_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunPython(find_makers, migrations.RunPython.noop),
        migrations.RunPython(note_passwords, migrations.RunPython.noop),
    ]
