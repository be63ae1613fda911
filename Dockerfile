# Tested with Buildah, not with a Docker daemon. docs/guides/install.md says how to use it.
FROM debian:12-slim AS build
COPY . /source
RUN /source/tools/package

FROM debian:12-slim
COPY --from=build /source/build/afterglow_*.deb /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends /tmp/afterglow_*.deb \
    && rm -rf /tmp/afterglow_*.deb /var/lib/apt/lists/* \
    && install -d -o afterglow -g afterglow -m 700 /var/cache/afterglow /var/lib/afterglow

USER afterglow
VOLUME /var/cache/afterglow /var/lib/afterglow
EXPOSE 18080
ENTRYPOINT ["afterglow", "serve", "--bind", "0.0.0.0", "--store", "/var/cache/afterglow", "--data", "/var/lib/afterglow"]
# Requests do not arrive on loopback here, so the check against DNS rebinding has to be asked for.
CMD ["/logs", "--allow-host", "localhost"]
