"""Play the day's visits through the agent, and send the recording to Playhead."""

import random
import time

import playhead
from playhead_demo.agent import SupportAgent
from playhead_demo.help_centre import HelpCentre, load_articles
from playhead_demo.memory import Memory
from playhead_demo.model import MODELS, ScriptedModel
from playhead_demo.shop import Shop
from playhead_demo.simulation.clock import SeededIds, SimulatedClock, SimulatedProvider
from playhead_demo.simulation.visits import REBUILD_BEGAN, REBUILD_ENDED, plan_day
from playhead_demo.timing import Timing

_MINUTE_NS = 60 * 10**9
_DELIVERY_SECONDS = 60


def send_day() -> bool:
    """True if Playhead acknowledged every span."""
    clock, ids = SimulatedClock(), SeededIds()
    playhead.configure(
        service_name="support-agent", environment="demo", release="1.4.0", tracer_provider=SimulatedProvider(clock, ids)
    )
    # With nothing recorded yet, this fails only if the settings are unusable.
    if not playhead.force_flush():
        return False
    _play(clock, ids, ending_ns=time.time_ns())
    return playhead.force_flush(_DELIVERY_SECONDS)


def _play(clock: SimulatedClock, ids: SeededIds, *, ending_ns: int) -> None:
    timing, chance = Timing(sleep=clock.sleep), random.Random(0)
    shop, memory, articles = Shop(timing, failure_rate=0.14), Memory(timing), load_articles()
    indexes = {region: HelpCentre(f"kb-{region}", articles, timing) for region in ("eu", "us")}

    for visit in plan_day(shop):
        [model] = chance.choices(list(MODELS), weights=[5, 2, 3])
        agent = SupportAgent(
            visit.customer.id,
            model=ScriptedModel(model, timing),
            help_centre=indexes[visit.customer.region],
            memory=memory,
            shop=shop,
        )
        clock.now_ns = ending_ns - round(visit.minutes_ago * _MINUTE_NS)
        with playhead.conversation(visit.conversation_id, user_id=visit.customer.id):
            for turn, message in enumerate(visit.messages):
                # The same ids in every run: Playhead ignores a span that it already has.
                ids.restart(f"{visit.conversation_id}/{turn}")
                indexes["eu"].rebuilding = REBUILD_ENDED < (ending_ns - clock.now_ns) / _MINUTE_NS < REBUILD_BEGAN
                agent.answer(message)
                clock.sleep(chance.uniform(8, 45))
