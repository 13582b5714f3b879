"""Where Django finds the models, each of which lives with its workflow."""

from laurels.accounts.models import Invitation, PlayerLink, Token
from laurels.announcements.models import Delivery, Webhook
from laurels.handover.models import EventLink, SentSheet
from laurels.importer.models import Upload
from laurels.jobs.models import Job
from laurels.reports.models import Report, Verdict

__all__ = [
    "Delivery",
    "EventLink",
    "Invitation",
    "Job",
    "PlayerLink",
    "Report",
    "SentSheet",
    "Token",
    "Upload",
    "Verdict",
    "Webhook",
]
