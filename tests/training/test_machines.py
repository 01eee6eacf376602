"""Training where the machine is not a plain laptop, or someone has looked into the model's folder."""

import multiprocessing
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from plaudit import DataError
from plaudit.networks.reader import has_bfloat16
from plaudit.training import fitting
from plaudit.training.saving import check_output


def test_a_slurm_job_trains_as_one_process(train, made_up, monkeypatch):
    for name, value in {"NTASKS": "4", "PROCID": "2", "JOB_ID": "7", "JOB_NAME": "reviews"}.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    Path("hpc_ckpt_1.ckpt").write_text("another program's")
    train("aspects", made_up.write("opinions.jsonl", made_up.marked(12)))
    assert Path("model/manifest.json").is_file()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has loader workers")
def test_loader_workers_run_whatever_the_default_start_method(train, made_up, monkeypatch):
    monkeypatch.setattr(fitting, "_loader_workers", lambda on_gpu, threads: 1)
    usual = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method("forkserver", force=True)
    try:
        train("aspects", made_up.write("opinions.jsonl", made_up.marked(12)))
    finally:
        multiprocessing.set_start_method(usual, force=True)
    assert Path("model/manifest.json").is_file()


@pytest.mark.parametrize(("generation", "is_used"), [(7, False), (8, True)])
def test_bfloat16_is_used_only_where_the_gpu_has_it(monkeypatch, generation, is_used):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(major=generation))
    monkeypatch.setattr(torch.cuda, "_check_bf16_tensor_supported", lambda _: True)
    assert (has_bfloat16(torch.device("cuda")), has_bfloat16(torch.device("cpu"))) == (is_used, False)


@pytest.mark.parametrize("own", [".git", "notes.txt"])
def test_a_file_managers_leavings_do_not_block_retraining_and_a_users_files_do(own):
    Path("model").mkdir()
    for name in (".DS_Store", "Thumbs.db", "desktop.ini", "manifest.json", "._manifest.json"):
        Path("model", name).touch()
        check_output(Path("model"))
    Path("model", own).touch()
    with pytest.raises(DataError, match="not just a model"):
        check_output(Path("model"))
