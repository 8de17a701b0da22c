#!/bin/sh
# `shoutan`, for root: runs a command as the service's user, with the service's settings.
set -a
. /etc/shoutan/env
exec runuser -u shoutan -- /srv/shoutan/.venv/bin/shoutan "$@"
