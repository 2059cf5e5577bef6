# From the top of the checkout: docker build -f server/deploy/Dockerfile -t statecraft .
FROM debian:12-slim AS build
WORKDIR /source
COPY . .
RUN ./dev package --no-viewer

FROM debian:12-slim
COPY --from=build /source/build/packages/statecraft-server_*.deb /tmp/
RUN apt-get update \
 && apt-get install -y --no-install-recommends /tmp/statecraft-server_*.deb \
 && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
 && install -d -o 65532 -g 65532 -m 700 /state
USER 65532:65532
ENV STATECRAFT_STATE_DIR=/state STATECRAFT_LOG_FORMAT=json
VOLUME /state
EXPOSE 7350/udp
ENTRYPOINT ["statecraft-server"]
