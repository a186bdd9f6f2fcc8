FROM debian:12-slim AS build
COPY . /source
RUN /source/dev build \
 && apt-get install -y --no-install-recommends ca-certificates \
 && /source/config/image/collect /source/build/oncue /image

FROM scratch
COPY --from=build /image /
ENV PATH=/usr/local/bin
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/oncue"]
