"""The CLI's server commands. They import Django only when they run, so that `--help` is quick without it."""

from playhead_server.config.commands.admin import admin
from playhead_server.config.commands.roles import migrate, scheduler, serve, worker

COMMANDS = (serve, worker, scheduler, migrate, admin)
