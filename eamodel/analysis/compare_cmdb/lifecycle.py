"""EA and ServiceNow have other words for a status, so they are compared by stage of life."""

from eamodel.inputs.tables import header_key

PLANNED, LIVE, RETIRED = "planned", "live", "retired"

_STATUSES = {
    PLANNED: "proposed, approved, planned, draft, design, in development, implementing, on order, "
    "pending install, pipeline, ideation, under evaluation, geplant, planowany",
    LIVE: "implemented, installed, operational, in production, production, live, active, in use, "
    "deployed, in maintenance, pending repair, repair in progress, DR standby, "
    "installiert, in Betrieb, aktiv",
    RETIRED: "retired, decommissioned, obsolete, end of life, disposed, absent, stolen, "
    "außer Betrieb, stillgelegt, ausgemustert, wycofany, wycofane, retiré, retirado",
}
_STAGES = {
    header_key(status): stage for stage, words in _STATUSES.items() for status in words.split(",")
}


def stage_of(*statuses: str) -> str:
    """The stage that the first known status means, or "". If any says retired, that holds."""
    stages = [_STAGES.get(header_key(status), "") for status in statuses]
    return RETIRED if RETIRED in stages else next(filter(None, stages), "")
