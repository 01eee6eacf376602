"""What a job's folder records about it, and whether a later command may take it up."""

import hashlib
import json
import os
from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from plaudit.errors import DataError
from plaudit.jobs.stream import CHUNK_ROWS
from plaudit.support.atomic import replacing
from plaudit.tables.formats.job_folder import JOB_FILE, parts_of
from plaudit.tables.reader import Tables
from plaudit.tables.rows import ReadOptions

Plan = dict[str, Any]

JOB_FORMAT = 1
_MOST_PART_ROWS = 10_000
_TASKS_OF = {"rating": {"rating", "title", "highlights"}, "aspects": {"aspects"}, "statements": {"statements"}}
_CHANGES = {
    "format": "version of Plaudit",
    "inputs": "input",
    "tasks": "choice of tasks",
    "multilingual": "choice of --multilingual",
    "options": "choice of column or encoding options",
    "text_columns": "choice of column for the text (--text-column sets it)",
}


def plan_for(tables: Tables, models: Sequence[dict[str, Any]], tasks: Sequence[str], options: ReadOptions) -> Plan:
    digests = {path: _digest(path) for path in {export.path for export in tables.exports}}
    plan = {
        "format": JOB_FORMAT,
        "inputs": [{"file": export.name, "sha256": digests[export.path]} for export in tables.exports],
        "models": _in_use({model["kind"]: model["fingerprint"] for model in models}, tasks),
        "tasks": tasks,
        "options": {name: value for name, value in asdict(options).items() if value is not None},
        "text_columns": [_text_columns(table.guess.texts) for table in tables.tables],
        **({"multilingual": True} if any(model["kind"] == "multilingual" for model in models) else {}),
        "rows": tables.row_count,
        "part_rows": min(max(CHUNK_ROWS, tables.row_count // 1000), _MOST_PART_ROWS),
    }
    return dict(json.loads(json.dumps(plan)))  # as it will be read back


def resumed(plan: Plan, earlier: Plan, folder: Path, finished: Collection[str], *, mix_models: bool) -> Plan:
    """`plan`, carrying on from `earlier`. `finished` names the parts that are there."""
    if changed := next((what for key, what in _CHANGES.items() if _setting(earlier, key) != _setting(plan, key)), None):
        raise DataError(
            f"{folder} holds a job with a different {changed}, so it cannot be resumed. Repeat the "
            f"first command (see {JOB_FILE} there), or delete the folder, or choose another."
        )
    history, before = earlier.get("earlier_models", []), _in_use(earlier.get("models", {}), plan["tasks"])
    if before != plan["models"] and (theirs := set(finished).difference(*(run["parts"] for run in history))):
        if not mix_models:
            kinds = " and ".join(kind for kind, now in plan["models"].items() if before.get(kind) != now)
            raise DataError(
                f"{folder} holds a job begun with a different model{kinds and ' for '}{kinds}: --model has changed, or "
                "an upgrade has replaced the bundled one. Add --mix-models to keep the finished parts and do the rest "
                "with the present models, or choose another folder to do it all again."
            )
        history = [*history, {"models": before, "parts": sorted(theirs)}]
    carried = {"part_rows": earlier.get("part_rows") or plan["part_rows"], "earlier_models": history}
    return keeping(plan | carried, finished)


def keeping(plan: Plan, names: Collection[str]) -> Plan:
    """Credit earlier models with no parts but these. Any other will be written by the present ones."""
    runs = [run | {"parts": [name for name in run["parts"] if name in names]} for run in plan.get("earlier_models", [])]
    return plan | {"earlier_models": [run for run in runs if run["parts"]]}


def save_plan(plan: Plan, folder: Path) -> None:
    with replacing(folder / JOB_FILE) as draft, draft.open("w", encoding="utf-8") as file:
        json.dump(plan, file, indent=1)
        file.flush()
        os.fsync(file.fileno())


def _setting(plan: Plan, key: str) -> Any:
    if key == "options":  # naming the text column that was guessed before is no change
        return {name: value for name, value in plan.get(key, {}).items() if name != "text_column"}
    return plan.get(key)


def _in_use(models: dict[str, str], tasks: Sequence[str]) -> dict[str, str]:
    """A model that none of the tasks needs may change freely."""
    unused = {kind for kind, own in _TASKS_OF.items() if own.isdisjoint(tasks)}
    return {kind: fingerprint for kind, fingerprint in models.items() if kind not in unused}


def _text_columns(names: Sequence[str]) -> Sequence[str] | str | None:
    return names if len(names) > 1 else next(iter(names), None)


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for part in parts_of(path) if path.is_dir() else [path]:
        with part.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
