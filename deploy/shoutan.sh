#!/bin/sh
# `shoutan`, for root: runs a command as the service's user, with the service's settings.
set -a
. /etc/shoutan/env
HOME=~shoutan
exec setpriv --reuid shoutan --regid shoutan --init-groups /srv/shoutan/.venv/bin/shoutan "$@"
