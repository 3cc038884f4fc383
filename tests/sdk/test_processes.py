import pytest


def test_a_crashing_process_delivers_its_last_steps(run_script, receiver):
    result = run_script(
        """
        import atexit, threading
        import playhead

        def after_the_main_thread():
            threading.main_thread().join()
            playhead.record_snapshot(None, name="thread")

        atexit.register(lambda: playhead.record_snapshot(None, name="later exit handler"))
        playhead.configure()
        threading.Thread(target=after_the_main_thread).start()
        with playhead.trace_span("crash"):
            1 / 0
        """,
        check=False,
    )

    assert result.returncode == 1
    assert receiver.names == ["crash", "thread", "later exit handler"]
    assert receiver.span("crash").failed


def test_a_stuck_service_does_not_keep_a_process_alive(run_script, receiver):
    receiver.open.clear()

    result = run_script("""
        import playhead
        from playhead._export import sender

        sender.EXIT_PATIENCE_SECONDS = 0.2
        playhead.configure()
        for _ in range(3):
            playhead.record_snapshot(None)
    """)

    assert result.stderr == "Playhead dropped 3 spans: not yet delivered when the process exited.\n"


def test_a_service_that_starts_late_gets_everything(run_script, request):
    result = run_script(
        """
        import playhead
        from tests.sdk.receiver import Receiver

        late = Receiver()
        playhead.configure(url=late.url)
        playhead.record_snapshot(None)
        print(playhead.force_flush(timeout=0.1))
        with late:
            print(playhead.force_flush(), *late.names)
        """,
        PYTHONPATH=str(request.config.rootpath),
    )

    assert result.stdout.split() == ["False", "True", "state"]


def test_a_fork_loses_and_doubles_nothing(run_script, receiver):
    run_script("""
        import os, sys
        import playhead
        from opentelemetry import trace

        playhead.configure()
        playhead.record_snapshot(None, name="sent")
        playhead.force_flush()
        playhead.record_snapshot(None, name="waiting")
        with playhead.trace_span("open step"), trace.get_tracer("library").start_as_current_span("open span"):
            child = os.fork()
            playhead.record_snapshot(None, name="parent" if child else "child")
        if child:
            sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """)

    assert sorted(receiver.names) == ["child", "open span", "open step", "parent", "sent", "waiting"]
    assert len({span.id for span in receiver.spans}) == 6
    assert receiver.span("child").parent_id == receiver.span("open span").id


def test_nothing_is_imported_after_configure_for_a_fork_to_interrupt(run_script):
    result = run_script("""
        import sys
        import playhead

        playhead.configure()
        loaded = set(sys.modules)
        with playhead.conversation("c"):
            playhead.record_snapshot(None)
        print(playhead.force_flush(), *set(sys.modules) - loaded)
    """)

    assert result.stdout.split() == ["True"]


def test_forking_while_other_threads_record_never_deadlocks(run_script, receiver):
    run_script("""
        import os, signal, threading, time
        import playhead

        playhead.configure()
        done = threading.Event()

        def keep_busy():
            while not done.is_set():
                playhead.record_snapshot(None, name="busy")
                playhead.force_flush(timeout=0)
                time.sleep(0.001)

        threading.Thread(target=keep_busy).start()
        try:
            for _ in range(10):
                if not (child := os.fork()):
                    signal.alarm(30)  # A child that hangs must not outlive the test.
                    playhead.record_snapshot(None, name="child")
                    os._exit(0 if playhead.force_flush() else 1)
                assert os.waitpid(child, 0)[1] == 0
        finally:
            done.set()
    """)

    assert receiver.names.count("child") == 10
    assert len({span.id for span in receiver.spans}) == len(receiver.spans)


@pytest.mark.parametrize(
    ("method", "configured"),
    [("fork", "at import"), ("fork", "in the child"), ("forkserver", "at import"), ("spawn", "at import")],
)
def test_children_of_multiprocessing_flush_when_they_finish(run_script, receiver, method, configured):
    run_script(f"""
        import multiprocessing
        import playhead

        if {configured == "at import"}:
            playhead.configure()

        def work():
            if {configured == "in the child"}:
                playhead.configure()
            playhead.record_snapshot(None, name="child")

        if __name__ == "__main__":
            child = multiprocessing.get_context("{method}").Process(target=work)
            child.start()
            child.join()
            assert child.exitcode == 0
    """)

    assert receiver.names == ["child"]
