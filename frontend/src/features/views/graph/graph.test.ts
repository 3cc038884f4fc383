import { expect, test } from "vitest";
import type { Event, Kind } from "../../../api/types";
import { buildOutline } from "../../replay/outline";
import { event } from "../testing";
import { excerptOf, MOST_EDGES, MOST_NODES, pagerOf } from "./excerpt";
import { buildGraph, type GraphNode, nearestShown, nextStepOf } from "./graph";
import { layOut } from "./layout";
import { findOperations } from "./operations";
import type { Box } from "./routes";
import { shapeOf } from "./shape";

function graphOf(events: Event[], ...hidden: Kind[]) {
  const { steps } = buildOutline(events);
  return { steps, ...buildGraph(steps, findOperations(steps), new Set(hidden)) };
}

const named = ({ name, stage }: GraphNode) => (stage ? `${stage}/${name}` : name);
const edgesOf = (events: Event[], ...hidden: Kind[]) =>
  graphOf(events, ...hidden).edges.map(({ from, to, steps }) => `${named(from)} > ${named(to)} ${steps.size}`);

const AGENT = event("agent", "agent.run", null, 0, 1e6);
const model = (n: number, at: number, parent = "agent", more = {}) =>
  event(`model#${n}`, "llm.call", parent, at, 90, more);
const tool = (id: string, at: number, parent = "agent", lasts = 90) => event(id, "tool.call", parent, at, lasts);
const span = (id: string, at: number, parent: string | null, lasts = 95) => event(id, "span", parent, at, lasts);
const times = (count: number, make: (n: number) => Event[]) => Array.from({ length: count }, (_, n) => make(n)).flat();

const LOOP = [AGENT, ...times(10, (n) => [model(n, n * 200), tool(`track#${n}`, n * 200 + 100)])];
const DELEGATION = [
  AGENT,
  model(1, 0),
  tool("ask", 100, "agent", 300),
  event("helper", "agent.run", "ask", 100, 290),
  model(2, 110, "helper"),
  model(3, 500),
];

test("a loop is a cycle with counts", () => {
  expect(edgesOf(LOOP)).toEqual(["agent > model 1", "model > track 10", "track > model 9"]);
});

test("a node adds up errors, and only the costs that count", () => {
  const priced = (cost_counts: boolean) => ({ cost_usd: 0.5, cost_counts, status: "error" });
  const { nodes } = graphOf([AGENT, model(1, 0, "agent", priced(true)), model(2, 100, "agent", priced(false))]);
  expect(nodes.map(({ errors, cost }) => [errors, cost])).toEqual([
    [0, null],
    [2, 0.5],
  ]);
});

test("parallel calls fan out and join", () => {
  const events = [AGENT, model(1, 0), tool("a", 100), tool("b", 101), event("check", "policy.check", "agent", 200, 5)];
  expect(edgesOf(events)).toEqual(["agent > model 1", "model > a 1", "model > b 1", "a > check 1", "b > check 1"]);
  expect(
    graphOf(events)
      .nodes.filter(({ isParallel }) => isParallel)
      .map(named),
  ).toEqual(["a", "b"]);
});

test("a tool follows the model call that is still open round it, and steps of no length follow one another", () => {
  expect(edgesOf([AGENT, model(1, 0), tool("a", 60, "agent", 0), tool("b", 60, "agent", 0)])).toEqual([
    "agent > model 1",
    "model > a 1",
    "a > b 1",
  ]);
});

test("a sub-agent's calls are its own, and lead back to its caller", () => {
  expect(edgesOf(DELEGATION)).toEqual([
    "agent > model 1",
    "model > ask 1",
    "ask > helper 1",
    "helper > model 1",
    "model > model 1",
  ]);
  expect(shapeOf(graphOf(DELEGATION)).groups).toEqual([null, null, null, 3, 3]);
});

test("plumbing is seen through, and the nodes of a graph are named", () => {
  const events = [
    span("Graph", 0, null, 900),
    span("__start__", 0, "Graph", 40),
    span("plan", 100, "Graph"),
    span("RunnableSequence", 100, "plan"),
    model(1, 101, "RunnableSequence"),
    span("condition", 192, "plan", 1),
    span("write", 200, "Graph"),
    model(2, 201, "write"),
  ];
  expect(edgesOf(events)).toEqual(["Graph > plan/model 1", "plan/model > write/model 1"]);
  const graph = graphOf(events);
  const lit = graph.steps.map((step) => nearestShown(step, graph.steps, graph)?.id);
  expect(lit).toEqual(["Graph", "Graph", "model#1", "model#1", "model#1", "model#1", "model#2", "model#2"]);
});

test("numbered rounds are one loop", () => {
  const rounds = times(2, (n) => [span(`Step ${n}`, n * 100, "agent"), model(n, n * 100, `Step ${n}`)]);
  expect(edgesOf([AGENT, ...rounds])).toEqual(["agent > model 1", "model > model 1"]);
});

test("a plain span is shown where it takes time or fails, but not as part of a call", () => {
  const failed = event("parse", "span", "agent", 200, 1, { status: "error" });
  const events = [AGENT, model(1, 0), span("POST", 1, "model#1", 80), span("lookup", 100, "agent"), failed];
  expect(edgesOf(events)).toEqual(["agent > model 1", "model > lookup 1", "lookup > parse 1"]);
});

test("a turn of nothing but plain spans is shown whole", () => {
  expect(edgesOf([span("GET", 0, null), span("SELECT", 1, "GET", 1)])).toEqual(["GET > SELECT 1"]);
});

test("a hidden kind is seen through", () => {
  expect(edgesOf(LOOP, "llm.call")).toEqual(["agent > track 1", "track > track 9"]);
});

test("a node leads to its next step, going round", () => {
  const { steps, nodes } = graphOf(LOOP);
  expect([0, 2, 20].map((at) => nextStepOf(nodes[2] as GraphNode, steps[at])?.id)).toEqual([
    "track#0",
    "track#1",
    "track#0",
  ]);
});

test("an agent that calls itself more deeply than the call stack stays small", () => {
  const chain = times(12_000, (n) => [event(`agent#${n}`, "agent.run", n ? `agent#${n - 1}` : null, n, 1)]);
  expect(edgesOf(chain)).toEqual(["agent > agent 1", "agent > agent 11998"]);
});

test("a graph that is too large keeps its busiest nodes, and the one at the playhead", () => {
  const graph = graphOf([AGENT, ...times(500, (n) => [model(n, n * 200), tool(`tool${n}`, n * 200 + 100)])]);
  const { nodes } = excerptOf(graph, pagerOf(graph)(graph.steps[799]));
  expect(nodes.length).toBeLessThanOrEqual(MOST_NODES);
  expect(nodes.map(named)).toEqual(expect.arrayContaining(["model", "tool398"]));
});

test("a graph that is too tangled loses edges, but leaves no node adrift", () => {
  const graph = graphOf([AGENT, ...times(900, (n) => [tool(`tool${(n * n + Math.floor(n / 7)) % 41}#${n}`, n * 100)])]);
  const { nodes, edges } = excerptOf(graph, 0);
  expect(edges).toHaveLength(MOST_EDGES);
  expect(new Set(edges.map(({ to }) => to)).size).toBe(nodes.length - 1);
});

test("nodes do not overlap, and a group holds its own", () => {
  const overlap = (a: Box, b: Box) =>
    a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
  const { nodes, groups, edges } = layOut(shapeOf(graphOf([...DELEGATION, model(4, 600)])));
  expect(nodes.map((a) => nodes.filter((b) => overlap(a, b)).length)).toEqual([1, 1, 1, 1, 1]);
  expect(nodes.map((node) => overlap(node, groups[0] as Box))).toEqual([false, false, false, true, true]);
  expect(JSON.stringify(edges)).not.toMatch(/NaN|undefined|null/);
});

test("a model's many tools are stacked beneath it, to fit a narrow pane", () => {
  const rounds = times(8, (n) => [model(n, n * 200), tool(`tool${n}`, n * 200 + 100)]);
  const { nodes, width, edges } = layOut(shapeOf(graphOf([AGENT, ...rounds])));
  expect(width).toBeLessThan(400);
  expect(new Set(nodes.map(({ top }) => top)).size).toBe(10);
  expect(JSON.stringify(edges)).not.toMatch(/NaN|undefined|null/);
});

test("an empty graph is laid out", () => {
  expect(layOut({ groups: [], edges: [] })).toMatchObject({ width: 0, nodes: [] });
});
