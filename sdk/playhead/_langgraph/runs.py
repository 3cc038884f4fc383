"""Record one run of a graph as one step, which carries its input and its checkpoints."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple

from opentelemetry import context, trace
from opentelemetry.context import Context

from playhead import _active, _scope, _wire
from playhead._langgraph.checkpoints import Checkpoint, Run, state_in
from playhead._langgraph.deltas import is_same, shared_start
from playhead._langgraph.invocations import options_of, updates_before
from playhead._langgraph.journal import write_run
from playhead._langgraph.loops import LoopWatch
from playhead._langgraph.places import branch_in, current_config, place_in
from playhead._langgraph.trees import Encoder, Tree, plain
from playhead._problems import never_raises, problems, report_fault
from playhead._step_recording import StepRecording
from playhead._typed.classes import extends
from playhead._values import to_json, to_text

MAX_CHECKPOINTS = 5000


class Resumption(NamedTuple):
    """Makes the run that takes up a fork read as if it had run from its beginning."""

    run: Run
    """With the checkpoints up to the fork, and their whole values."""
    namespaces: set[str] | None
    """The subgraphs that go on from a checkpoint. None if the run is given its input."""
    copy_steps: Callable[[trace.SpanContext], None]


resumption: ContextVar[Resumption | None] = ContextVar("playhead-langgraph-fork", default=None)


class GraphRun:
    def __init__(self, graph: Any, loop: Any, arguments: Mapping[str, object], *, is_async: bool) -> None:
        self._encoder = Encoder()
        thread_id = loop.config["configurable"].get("thread_id") if loop.checkpointer else None
        self.run = Run(
            graph=to_text(graph.get_name()),
            is_async=is_async,
            thread_id=None if thread_id is None else to_text(thread_id),
            began_at=loop.checkpoint["id"] if loop.checkpoint["channel_versions"] else None,
            input=self._encoder.encode(loop.input),
            options=options_of(self._encoder, graph, loop, arguments),
            updates=updates_before(loop),
        )
        self._name = to_text(loop.config.get("run_name") or self.run.graph)
        self._keeps_checkpoints = _active.record_checkpoints
        self._output_keys = loop.output_keys
        self._checkpoints: dict[str, Checkpoint] = {}
        self._lanes: dict[str, str] = {}
        self._lane = ""
        self._step: StepRecording | None = None
        self._root: LoopWatch | None = None
        self._found: dict[str, Tree] = {}
        self._pause: dict[str, Tree] = {}
        self._attributes: dict[str, object] = {}
        self._conversation_id: str | None = None
        self._resumption: Resumption | None = None

    def start(self, outer: Context, instrumentors_span: trace.Span | None) -> Context:
        """An instrumentor's span for the run takes the place of a step of our own."""
        if _scope.GRAPH not in outer and (taken_up := resumption.get()) is not None:
            self._resumption, self.run = taken_up, taken_up.run
            self._checkpoints = {checkpoint.id: checkpoint for checkpoint in self.run.checkpoints}
        inner = self._start_step(outer, instrumentors_span)
        if self._resumption is not None:
            self._attributes.setdefault(_wire.INPUT, to_json(plain(self.run.input)))
            self._resumption.copy_steps(trace.get_current_span(inner).get_span_context())
        return inner

    def _start_step(self, outer: Context, instrumentors_span: trace.Span | None) -> Context:
        self._conversation_id = _scope.identity_in(outer).get(_wire.CONVERSATION_ID)
        around = outer.get(_scope.GRAPH)
        here = around.describe_place() if isinstance(around, GraphRun) else {}
        self._lane = here.get(_wire.LANE, "")
        if instrumentors_span is not None and _active.recorder is not None:
            self._attributes = _active.recorder.third_party.additions_to(instrumentors_span)
            self._attributes.update(here)
            return context.set_value(_scope.GRAPH, self, trace.set_span_in_context(instrumentors_span, outer))
        caller = outer.get(_scope.STEP)
        # Directly inside an agent's step, the graph is that agent and not a second one.
        is_counted = isinstance(caller, StepRecording) and caller.attributes.get(_wire.KIND) == "agent.run" and not here
        self._step = StepRecording(self._name, "span" if is_counted else "agent.run")
        self._attributes = self._step.attributes
        if self._conversation_id is None and not trace.get_current_span(outer).get_span_context().is_valid:
            self._conversation_id = self.run.thread_id
        self._step.set_input(plain(self.run.input))
        return context.set_value(_scope.GRAPH, self, self._step.start(outer))

    def watch(self, graph: Any, loop: Any) -> LoopWatch:
        """Call it before the loop takes its input."""
        if self._root is None:
            watch = self._root = LoopWatch(self._encoder, None, self._lane, is_resumable=True)
        else:
            inside = place_in(current_config())
            outer = self._checkpoints.get(inside.checkpoint_id) if inside else None
            is_resumable = graph.checkpointer is not False and (outer is None or outer.is_resumable)
            watch = LoopWatch(self._encoder, inside, self._lane_of(current_config()), is_resumable=is_resumable)
            self._begin_afresh_unless_forked(loop)
        if self._is_read(watch):
            self._add(watch, watch.loaded(loop))
        if watch is self._root and watch.current is not None and self.run.began_at is not None:
            self._found = self._checkpoints.get(self.run.began_at, watch.current).values
        return watch

    def reach(self, watch: LoopWatch, loop: Any, *, will_run: bool) -> None:
        self._lanes[loop.checkpoint["id"]] = watch.lane
        if self._is_read(watch):
            self._add(watch, watch.reached(loop))
            watch.note_tasks(loop, will_run=will_run and self._keeps_checkpoints)

    def leave(self, watch: LoopWatch, loop: Any) -> None:
        if (self._is_read(watch) or watch is self._root) and (checkpoint := watch.reached(loop)) is not None:
            self._add(watch, checkpoint)
            watch.note_tasks(loop, will_run=False)
        if watch is self._root:
            self.run.ended_at = loop.checkpoint["id"]
            self._pause = self._pause_of(loop)
            # Now, because an instrumentor ends its span before the graph returns.
            self._describe()

    def describe_place(self) -> dict[str, str]:
        """The attributes of a step that starts here."""
        try:
            config = current_config()
            if (place := place_in(config)) is None:
                return {}
            lane = self._lane_of(config)
        except Exception as error:
            report_fault("tell where in a graph a step is", error)
            return {}
        return {_wire.GRAPH_CHECKPOINT: place.checkpoint_id, _wire.GRAPH_TASK: place.task, _wire.LANE: lane}

    def finish(self, raised: BaseException | None) -> None:
        if self._step is None:
            return
        if _wire.GRAPH_RUN not in self._attributes:
            self._describe()
        if self._conversation_id is not None:
            self._attributes.setdefault(_wire.CONVERSATION_ID, self._conversation_id)
        # LangGraph raises these to pause a graph or to steer its parent.
        self._step.finish(None if extends(type(raised), "langgraph", "GraphBubbleUp") else raised)

    def _begin_afresh_unless_forked(self, loop: Any) -> None:
        """LangGraph would resume any subgraph that has a checkpoint, even one from an earlier turn."""
        resumed, namespace = self._resumption and self._resumption.namespaces, "|".join(loop.checkpoint_ns)
        if resumed and namespace not in resumed:
            resumed.add(namespace)
            if loop.input is not None:
                loop.config["configurable"]["__pregel_resuming"] = False

    def _is_read(self, watch: LoopWatch) -> bool:
        """The graph's first and last state are always read, for the step's output."""
        is_first = watch is self._root and not self._lanes
        return is_first or (self._keeps_checkpoints and not self.run.is_cut)

    def _add(self, watch: LoopWatch, checkpoint: Checkpoint | None) -> None:
        if checkpoint is None or not self._keeps_checkpoints or self.run.is_cut:
            return
        # A node that is retried comes back to its subgraph's checkpoint.
        watch.current = self._checkpoints.setdefault(checkpoint.id, checkpoint)
        self.run.is_cut = len(self._checkpoints) >= MAX_CHECKPOINTS

    def _lane_of(self, config: Mapping[str, Any]) -> str:
        if (place := place_in(config)) is None:
            return self._lane
        outer = self._lanes.get(place.checkpoint_id, "")
        return f"{outer}/{branch_in(config)}".removeprefix("/")

    @never_raises
    def _describe(self) -> None:
        self.run.checkpoints = list(self._checkpoints.values())
        conversation_id = self._attributes.get(_wire.CONVERSATION_ID, self._conversation_id)
        if _active.rerun is not None:
            conversation_id = _active.rerun.marks.attributes(None)[_wire.BRANCH]
        self._attributes[_wire.GRAPH_RUN] = write_run(
            self.run, None if conversation_id is None else str(conversation_id)
        )
        if self.run.is_cut:
            problems.warn("Playhead left out the later checkpoints of a graph's run: they were too many or too large.")
        if self._step is not None and self._root is not None and self._root.current is not None:
            self._step.set_output_json(to_json(self._output(self._root.current.values)))

    def _output(self, values: dict[str, Tree]) -> object:
        """What the run changed. All that it returns would be the thread's whole history, in every turn."""
        if isinstance(self._output_keys, str):
            return plain(values.get(self._output_keys))
        changed = {}
        for name, value in state_in(values).items():
            before = self._found.get(name)
            if name in self._output_keys and not is_same(before, value):
                changed[name] = plain(value[kept:] if (kept := shared_start(before, value)) else value)
        return changed | self._pause

    def _pause_of(self, loop: Any) -> dict[str, Tree]:
        """As `invoke` returns its interrupts, without their ids, which are new in every run."""
        raised = [value for _, channel, value in loop.checkpoint_pending_writes if channel == "__interrupt__"]
        asked = [{"value": plain(self._encoder.encode(one.value))} for some in raised for one in some]
        return {"__interrupt__": asked} if raised or loop.status.startswith("interrupt") else {}
