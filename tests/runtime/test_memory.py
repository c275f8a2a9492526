import pytest

from igraph_spectral.runtime import memory


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("0::/slurm/job_7/step_0", "slurm/job_7/memory.max"),
        ("4:memory:/slurm/job_7/step_0", "memory/slurm/job_7/memory.limit_in_bytes"),
        ("0::/", "memory.max"),
    ],
)
def test_a_limit_on_any_enclosing_control_group_counts(tmp_path, monkeypatch, line, file):
    (tmp_path / "cgroup").write_text(f"2:cpu,cpuacct:/other\n{line}\n")
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_CGROUP_ROOT", tmp_path)
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("max\n")
    memory.require_memory(2e8, "this", "")
    (tmp_path / file).write_text("100000000\n")
    with pytest.raises(memory.TooLargeError, match="the limit is"):
        memory.require_memory(2e8, "this", "")
