"""Run the rules over a model, and tabulate what they find."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from eamodel.analysis.blocks import Chart, Highlight, Picture, Table, Tone, heading
from eamodel.analysis.check import acceptance, content, integrity, relationships, subjects, team
from eamodel.analysis.check.archimate import archimate
from eamodel.analysis.check.rule import Finder, Rule, rule
from eamodel.analysis.check.spelling import spelling_rule
from eamodel.analysis.result import Result
from eamodel.analysis.selection import Names, counted, listed
from eamodel.errors import InputError
from eamodel.inputs.rules import OFF, SEVERITIES, Rules
from eamodel.inputs.strict import one_of
from eamodel.model.model import Model, PackageRef
from eamodel.model.vectors import frame_of, locate, pick

RuleSource = Rules | Mapping[str, object] | Finder

BUILT_IN = (
    integrity.dangling_relationship,
    integrity.duplicate_guid,
    integrity.broken_tree,
    relationships.generalization_cycle,
    archimate,
    integrity.dangling_type,
    integrity.dangling_link,
    integrity.damaged_content,
    relationships.backwards_realization,
    relationships.duplicate_relationship,
    relationships.self_relationship,
    content.default_name,
    content.empty_name,
    content.duplicate_name,
    content.orphan,
    content.missing_description,
    content.empty_package,
    content.empty_diagram,
)

_TONES: dict[str, Tone] = {"error": "bad", "warning": "warning", "info": "info"}
_COLUMNS = (
    *("rule", "severity", "name", "kind", "package", "message", "path", "guid", "detail"),
    *("part", "object_kind", "id", "element_id"),
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Quality(Result):
    """What is wrong with a model.

    Attributes
    ----------
    findings
        A row per finding, the gravest first. Accepted ones are not among them. `object_kind`
        and `id` say which row of the model it is about, and `element_id` the element to look at.
    by_rule
        Every rule that ran, with its findings counted.
    by_package
        The findings of each package, counted.
    accepted
        The findings that were accepted, each with its `reason`.
    entries_elsewhere
        Accepted findings that this check did not look for, which an updated file must keep.
    """

    findings: pd.DataFrame
    by_rule: pd.DataFrame
    by_package: pd.DataFrame
    accepted: pd.DataFrame
    entries_elsewhere: Sequence[Mapping[str, str]] = field(default=())

    def failing(self, level: str = "error") -> pd.DataFrame:
        """The findings at or above "error", "warning" or "info". For "never", none."""
        levels = (*SEVERITIES, "never")
        if level not in levels:
            raise InputError(f'There is no level "{level}". {one_of(str(level), levels)}')
        grave = () if level == "never" else SEVERITIES[: SEVERITIES.index(level) + 1]
        return self.findings[self.findings["severity"].isin(grave)]

    @property
    def picture(self) -> Picture:
        """The findings of each rule, by severity."""
        rows = self.by_rule[self.by_rule["findings"] > 0]
        counts = rows.set_index(rows["rule"].map(heading))[list(SEVERITIES)]
        return Picture(self.title, Chart(counts, "Findings", tones=_TONES))

    @property
    def highlight(self) -> Highlight:
        """Colours stored diagrams by each object's gravest finding."""
        rows = self.findings[::-1]
        return Highlight(dict(zip(rows["guid"].str.upper(), rows["severity"], strict=True)), _TONES)

    def present(self, name: str, frame: pd.DataFrame) -> Table:
        """How one of the tables is shown."""
        labels = {"error": "Errors", "warning": "Warnings", "about": "What it finds"}
        brief = {
            "findings": ("severity", "rule", "name", "package", "message"),
            "accepted": ("severity", "rule", "name", "package", "reason"),
            "by_rule": ("rule", *SEVERITIES, "about"),
        }
        tones: dict[str, Mapping[object, Tone]] = {"severity": {**_TONES}}
        return Table(name, frame, labels=labels, brief=brief.get(name, ()), tones=tones)


def check(
    model: Model,
    *,
    rules: RuleSource | Iterable[RuleSource] | None = None,
    package: PackageRef | None = None,
    spelling: bool | Names = False,
    accepted: pd.DataFrame | None = None,
) -> Quality:
    """Find what is broken, unfinished or against the rules in a model.

    Parameters
    ----------
    rules
        What to check beside the built-in rules: a team's rules from `read_rules` (or the same
        as a dict), your own functions (see `rule`), or a list of these.
    package
        List only the findings in this package and below it.
    spelling
        Also check the spelling of notes: True for English, or languages such as ["de", "en"].
    accepted
        Findings to set aside: those of `read_accepted`, or the table of an earlier check.

    Examples
    --------
    >>> import eamodel as ea
    >>> quality = ea.check(ea.sample())
    >>> ea.check(ea.sample(), accepted=quality.table).table.empty
    True
    """
    settings, own = _sort_out(rules)
    if spelling:
        settings = replace(settings, spelling=("en",) if spelling is True else (*listed(spelling),))
    scope = None if package is None else model.package_ids(package)
    active = _active_rules(settings, own)
    raw = [subjects.run(model, one) for one in active] or [subjects.run(model, _NOTHING)]
    found = subjects.with_subjects(model, pd.concat(raw, ignore_index=True)).assign(part="model")
    catalogue = frame_of(
        [(one.name, "model", one.about) for one in active], rule="str", part="str", about="str"
    )
    in_scope = np.ones(len(found), dtype=bool)
    if scope is not None:
        in_scope = found[["package_id", "other_package_id"]].isin(scope).any(axis=1).to_numpy()

    entries = acceptance.as_entries(accepted)
    position = acceptance.entry_positions(found, entries)
    found["reason"] = pick(entries["reason"], position)
    is_fixed = entries["rule"].isin(catalogue["rule"]) & ~entries.index.isin(position)
    elsewhere = entries[~is_fixed & ~entries.index.isin(position[in_scope])]
    findings = _ordered(found.loc[in_scope & (position < 0), list(_COLUMNS)], catalogue)
    set_aside = _ordered(found.loc[in_scope & (position >= 0), [*_COLUMNS, "reason"]], catalogue)

    counts = findings["severity"].value_counts().reindex(SEVERITIES, fill_value=0).tolist()
    warnings = list(team.idle_rules(model, settings))
    if fixed := int(is_fixed.sum()):
        warnings.append(
            f"{counted(fixed, 'accepted finding is', 'accepted findings are')} gone. "
            "Update the file of accepted findings, so that they cannot return unnoticed."
        )
    where = None if package is None else model.package(package)
    return Quality(
        title=f"Quality of {where.name if where else model.name}",
        summary={
            **dict(zip(("errors", "warnings", "info"), counts, strict=True)),
            **({} if accepted is None else {"accepted": len(set_aside)}),
            "rules": len(catalogue),
        },
        warnings=tuple(warnings),
        arguments={
            "package": where and where.path,
            "rules_switched_off": [k for k, v in _severities(settings).items() if v == OFF],
            "spelling": list(settings.spelling),
        },
        models=(model,),
        findings=findings,
        by_rule=catalogue.join(_counts(findings, "rule", catalogue["rule"]), on="rule")[
            ["rule", "findings", *SEVERITIES, "about", "part"]
        ],
        by_package=_counts(findings, "package", findings["package"].unique())
        .sort_values([*SEVERITIES], ascending=False, kind="stable")
        .reset_index(),
        accepted=set_aside,
        entries_elsewhere=tuple(elsewhere.to_dict("records")),
    )


_NOTHING = Rule(lambda _: None, "", "info", "")


def _sort_out(sources: RuleSource | Iterable[RuleSource] | None) -> tuple[Rules, list[Rule]]:
    """The team's rules, and the user's own functions."""
    is_several = isinstance(sources, Iterable) and not isinstance(sources, Mapping | str)
    settings, own = [], []
    for source in sources if is_several else [] if sources is None else [sources]:
        if isinstance(source, Rules | Mapping):
            settings.append(source if isinstance(source, Rules) else Rules.from_dict(source))
        elif callable(source):
            own.append(source if isinstance(source, Rule) else rule()(source))
        else:
            raise InputError(
                f"{source!r} is no rule. Give a function, or read a file with read_rules(path)."
            )
    if len(settings) > 1:
        raise InputError("Give one set of team rules. Merge the files first.")
    return settings[0] if settings else Rules(), own


def _severities(settings: Rules) -> dict[str, str]:
    return {**settings.severities, **({} if settings.archimate else {"archimate": OFF})}


def _active_rules(settings: Rules, own: list[Rule]) -> list[Rule]:
    """The rules to run, with the severities that the team gives them."""
    optional = [*team.team_rules(settings), spelling_rule(settings.spelling, settings.known_words)]
    known: dict[str, Rule] = {}
    for one in (*BUILT_IN, *optional, *own):
        if known.setdefault(one.name, one) is not one:
            raise InputError(f'Two rules are called "{one.name}". Give yours another name.')
    severities = _severities(settings)
    for name in severities:
        if name not in known:
            raise InputError(f'severities: there is no rule "{name}". {one_of(name, known)}')
    unused = {one.name for one in optional if not getattr(settings, one.name)}
    return [
        replace(one, severity=severities.get(name, one.severity))
        for name, one in known.items()
        if severities.get(name) != OFF and name not in unused
    ]


def _ordered(findings: pd.DataFrame, catalogue: pd.DataFrame) -> pd.DataFrame:
    """The gravest first, then rule by rule, then by path."""
    findings = findings.sort_values("path", kind="stable")
    gravity = locate(findings["severity"], pd.Series(SEVERITIES, dtype="str"))
    order = np.lexsort([locate(findings["rule"], catalogue["rule"]), gravity])
    return findings.take(order).reset_index(drop=True)


def _counts(findings: pd.DataFrame, column: str, values: Iterable[str]) -> pd.DataFrame:
    """By the values of a column, the number of findings in all and of each severity."""
    flags = pd.DataFrame({name: findings["severity"] == name for name in SEVERITIES})
    counts = flags.groupby(findings[column]).sum()
    counts = counts.reindex(pd.Index(values, name=column, dtype="str"), fill_value=0)
    counts.insert(0, "findings", counts.sum(axis="columns"))
    return counts.astype("int64")
