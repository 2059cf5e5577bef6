# From the top of the checkout: docker build -f server/deploy/Dockerfile -t statecraft .
FROM debian:12-slim AS build
# Debian 12's own compiler and CMake are too old. These come from conda-forge, and build against
# Debian's libraries. The specs file would make each program load libraries from /opt/gcc.
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates binutils libc6-dev \
 && micromamba create -y -p /opt/gcc -c conda-forge gxx_impl_linux-64=16 \
 && rm /opt/gcc/lib/gcc/*/*/specs \
 && micromamba create -y -p /opt/cmake -c conda-forge cmake=4.4 nodejs=26 \
 && printf '#!/bin/sh\nexec /opt/gcc/bin/x86_64-conda-linux-gnu-g++ --sysroot=/ "$@"\n' >/usr/local/bin/c++ \
 && chmod +x /usr/local/bin/c++ \
 && ln -s /opt/cmake/bin/cmake /opt/cmake/bin/cpack /opt/cmake/bin/node /opt/cmake/bin/npm /usr/local/bin/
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
EXPOSE 7350/udp 7350/tcp
ENTRYPOINT ["statecraft-server"]
