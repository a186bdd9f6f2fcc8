FROM debian:12-slim AS build
COPY . /source
RUN /source/dev build

FROM debian:12-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates libcaf-core0.17 libcaf-io0.17 libfmt9 libjemalloc2 \
      libcsv3 libprometheus-cpp-core1.0 libprotobuf32 libsimdjson14 libspdlog1.10 libsqlite3-0 libssl3 \
      libyaml-cpp0.7 libabsl20220623 libboost-url1.81.0 libicu72 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/build/oncue /usr/local/bin/oncue
USER 65532
ENTRYPOINT ["oncue"]
