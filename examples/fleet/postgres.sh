#!/usr/bin/env bash
# Runs a throwaway PostgreSQL on loopback, for trying the example and for its tests.
#   postgres.sh start DIR PORT    makes DIR if need be, and prints the server's URL
#   postgres.sh crash DIR         stops it without a checkpoint, as a power cut would
# Exits 3 if PostgreSQL is not installed.
set -euo pipefail

for bin in /usr/lib/postgresql/*/bin; do PATH=$bin:$PATH; done # where Debian keeps it
command -v initdb >/dev/null || exit 3
dir=$2
mkdir -p "$dir"
cd "$dir"

as_owner=(env)
if [ "$(id -u)" = 0 ]; then # the server refuses to run as root
	chown postgres .
	as_owner=(runuser -u postgres --)
fi

case $1 in
start)
	[ -d data ] || "${as_owner[@]}" initdb --auth trust --username postgres --encoding UTF8 --locale C --no-sync data >/dev/null
	"${as_owner[@]}" pg_ctl start --silent --wait --pgdata data --log server.log \
		-o "-c listen_addresses=127.0.0.1 -c port=$3 -c unix_socket_directories=" </dev/null >/dev/null
	echo "postgres://postgres@127.0.0.1:$3/postgres"
	;;
crash) "${as_owner[@]}" pg_ctl stop --silent --wait --pgdata data --mode immediate ;;
*) exit 2 ;;
esac
