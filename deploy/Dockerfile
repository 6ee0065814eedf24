# From the top of the repository:
#   docker build -f deploy/Dockerfile -t ejecta-server:0.1.1 .
#   docker run -d -p 4747:4747/udp -p 4747:4747/tcp -v ejecta:/var/lib/ejecta ejecta-server:0.1.1 --bots 2
# To back up the container NAME:
#   docker exec NAME ejecta-server admin backup /tmp/ejecta-backup
#   docker cp NAME:/tmp/ejecta-backup . && docker exec NAME rm -r /tmp/ejecta-backup
# To restore, stop it, and follow "Restore" in docs/backup.md in this shell:
#   docker run --rm -it -u root -v ejecta:/var/lib/ejecta -v "$PWD/ejecta-backup:/ejecta-backup" \
#     -e data=/var/lib/ejecta/server --entrypoint sh ejecta-server:0.1.1
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path server --root /usr/local

FROM debian:bookworm-slim
RUN useradd --uid 4747 --no-create-home ejecta \
    && install -d -o ejecta -m 0700 /var/lib/ejecta
COPY --from=build /usr/local/bin/ejecta-server /usr/local/bin/
USER 4747
# Puts the default data directory in the volume, for `docker exec ... ejecta-server admin` too.
ENV XDG_DATA_HOME=/var/lib
VOLUME /var/lib/ejecta
EXPOSE 4747/udp 4747/tcp
ENTRYPOINT ["ejecta-server"]
