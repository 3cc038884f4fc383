"""A support agent for an invented outdoor shop, recorded with Playhead. Its model is scripted, so it needs no key.

Start reading at `agent.py`. The agent has three deliberate faults, which `examples/README.md` describes.
"""
