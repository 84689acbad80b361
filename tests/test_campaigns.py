"""Stopping, results files and clusters."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from test_faults import EXAMPLE, chain

import limen
from limen.cli.main import main
from limen.measuring import cluster, experiment

LIMEN = Path(sys.executable).with_name("limen")
SAMPLE = Path(__file__).parent / "data" / "v1-results.jsonl"
run = partial(limen.faults, limen.load(EXAMPLE), fault_rate=0.01, model="flip")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "results.jsonl"


@pytest.fixture
def counted(monkeypatch):
    """The batches that are really run."""
    batches, count = [], experiment.Experiment.count
    monkeypatch.setattr(experiment.Experiment, "count", lambda *given: batches.append(given[1]) or count(*given))
    return batches


@pytest.fixture
def start():
    """Starts processes, none of which outlives the test."""
    with ExitStack() as stack:

        def started(*command, **options):
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), **options))
            stack.callback(process.kill)
            return process

        yield started


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def command_for(file, *options):
    return LIMEN, "faults", EXAMPLE, "--fault-rate", "0.01", "--model", "flip", "--results", file, *options


def counts(rates):
    return rates.trials, rates.failures, rates.internal_failures


@pytest.mark.parametrize("kind", ["failures", "internal_failures"])
def test_a_campaign_stops_at_the_first_batch_with_enough_failures(kind):
    seen, stop = [], {f"stop_{kind}": 100_000}
    report = run(**stop, threads=1, progress=seen.append)
    assert getattr(run(trials=seen[-2]), kind) < 100_000 <= getattr(report, kind)
    assert report == run(**stop, threads=3) == run(trials=report.trials)
    assert run(**stop, trials=5000).trials == 5000


def test_a_resumed_campaign_runs_only_what_is_missing(file, counted):
    run(trials=10_000, results=file)
    counted.clear()
    longer = run(trials=40_000, results=file)
    assert counted == [range(8192, 16_384), range(16_384, 32_768), range(32_768, 40_000)]
    assert run(trials=40_000, results=file) == longer
    assert len(counted) == 3
    assert longer == run(trials=40_000)
    assert run(trials=9000, results=file) == run(trials=9000)
    assert list(map(counts, limen.merge_results(file))) == [counts(longer)]


def test_a_file_cut_at_any_byte_resumes_to_the_same_counts(file):
    short = partial(limen.faults, chain(2), fault_rate=0.1, model="flip", trials=4096, results=file)
    expected, whole = short(), file.read_bytes()
    for size in range(len(whole)):
        file.write_bytes(whole[:size])
        assert short() == expected
        assert list(map(counts, limen.merge_results(file))) == [counts(expected)]


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_process_keeps_its_work(file, start, counted, stop, status):
    process = start(*command_for(file, "--trials", "1e14", "--threads", "1"), stderr=subprocess.PIPE)
    wait_until(lambda: file.exists() and file.read_bytes().count(b"\n") > 5)
    process.send_signal(stop)
    assert (process.wait(), b"Traceback" in process.stderr.read()) == (status, False)
    (kept,) = limen.merge_results(file)
    resumed = run(trials=kept.trials + 1000, results=file)
    assert counted == [range(kept.trials, kept.trials + 1000)]
    assert resumed == run(trials=resumed.trials)


def test_processes_append_to_one_file_at_once(file, start):
    code = f"""if True:
        import limen, sys
        circuit = limen.load({str(EXAMPLE)!r})
        limen.faults(circuit, fault_rate=0.01, trials=1)
        print(flush=True), sys.stdin.read()
        for seed in range(int(sys.argv[1]), int(sys.argv[1]) + 40):
            limen.faults(circuit, fault_rate=0.01, model="flip", trials=30_000, seed=seed, results={str(file)!r})"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [start(sys.executable, "-c", code, first, **pipes) for first in (0, 20)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0]
    assert all(map(json.loads, filter(None, file.read_text().splitlines())))
    (total,) = limen.merge_results(file)
    assert (total.trials, total.failures) == (1_800_000, sum(run(trials=30_000, seed=n).failures for n in range(60)))


def test_merging_counts_a_trial_once_and_adds_up_seeds(tmp_path):
    first, second, out = (tmp_path / name for name in ("first", "second", "out"))
    run(trials=5000, results=first)
    parts = [run(trials=9000, results=second), run(trials=3000, seed=1, results=second)]
    (total,) = limen.merge_results(first, second, second, out=out)
    assert (counts(total), total.seeds) == (tuple(map(sum, zip(*map(counts, parts), strict=True))), (0, 1))
    assert limen.merge_results(out) == limen.merge_results(first, out=out) == [total]


def test_whatever_changes_the_counts_keeps_its_rows_apart(file, monkeypatch):
    short = partial(run, trials=100, results=file)
    short(), short(fault_rate=0.99), short(model="stuck-0"), short(any_input=True)
    limen.faults(chain(2), fault_rate=0.01, model="flip", trials=100, results=file)
    monkeypatch.setattr("limen.simulation.schedule.group_by_operation", lambda order, *_: order)
    assert short() == run(trials=100)
    assert [total.trials for total in limen.merge_results(file)] == [100] * 6


def test_both_estimates_are_stored(file, counted):
    report = run(model="malicious", trials=5000, results=file)
    counted.clear()
    assert (run(model="malicious", trials=5000, results=file), counted) == (report, [])
    assert list(map(counts, limen.merge_results(file))) == [counts(report), counts(report.upper)]


def test_a_version_1_file_opens():
    (total,) = limen.merge_results(SAMPLE)
    assert (total.model, total.fault_rate, total.gates, total.seeds) == ("flip", 0.01, 108, (0, 1))
    assert counts(total) == (5096, 3112, 2962)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"limen_results": 2}, "format version 2"),
        ({"failures": "many"}, "failures is missing or damaged"),
        ({"first_trial": -1}, "first_trial is missing or damaged"),
        ({"failures": 10**6}, "impossible"),
        ({"fault_rate": float("nan")}, "impossible"),
        ({"failures": 0}, "other counts for the same trials"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(file, change, message):
    row = SAMPLE.read_text().splitlines()[0]
    file.write_text(f"{row}\n{json.dumps(json.loads(row) | change)}\n")
    with pytest.raises(limen.LimenError, match=f"results.jsonl: line 2: .*{message}"):
        limen.merge_results(file)


@pytest.mark.parametrize("content", [b"INPUT(a)\n", b"\xff\xfe\x00PK", b"[1]", b"[" * 100_000])
def test_another_kind_of_file_is_left_alone(file, content):
    file.write_bytes(content)
    for use in (partial(run, results=file), partial(limen.merge_results, SAMPLE, out=file)):
        with pytest.raises(limen.LimenError, match="not a row of a results file"):
            use()
    assert file.read_bytes() == content


def test_a_cluster_gives_the_local_counts_though_a_worker_is_killed(tmp_path, file, start, capsys):
    from distributed import Client

    local = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", tmp_path / "scheduler.json"]
    dask = partial(start, LIMEN.with_name("dask"), stderr=subprocess.DEVNULL, cwd=tmp_path)
    scheduler = dask("scheduler", *local, "--port", "0", "--dashboard-address", "127.0.0.1:0")
    worker = ["worker", *local, "--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0"]
    workers = [dask(*worker, "--local-directory", tmp_path) for _ in range(2)]
    with Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120) as client:
        address = client.scheduler.address
        client.wait_for_workers(2, timeout=120)

        def kill_midway(done):
            if done > 10**6:
                workers[0].kill()

        settings = {"model": "malicious", "trials": 30_000_000, "seed": 5}
        assert run(**settings, client=client, progress=kill_midway, results=file) == run(**settings)
        assert (workers[0].wait(), len(client.nthreads())) == (-signal.SIGKILL, 1)
        assert limen.merge_results(file)[0].trials == 30_000_000

    capsys.readouterr()
    assert main([*map(str, command_for(file)[1:]), "--stop-failures", "1e5", "--scheduler", address, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["failures"] == run(stop_failures=10**5).failures

    file.unlink()
    orphan = start(*command_for(file, "--trials", "1e14", "--scheduler", address), stderr=subprocess.PIPE, text=True)
    wait_until(lambda: file.exists() and file.stat().st_size)
    scheduler.kill()
    assert (orphan.stderr.read(), orphan.wait()) == ("limen: the connection to the Dask scheduler was lost\n", 2)


def test_an_unreachable_scheduler_is_one_error(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(limen.LimenError, match="no Dask scheduler answers"):
            run(client=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.parametrize("address", ["pigeon://127.0.0.1:1", "127.0.0.1:port", "", 8786])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(limen.LimenError, match="scheduler's address"):
        run(client=address)


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(limen.LimenError, match=r"pip install 'limen\[dask\]'"):
        run(client="unused")
