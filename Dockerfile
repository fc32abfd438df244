ARG BASE=debian:13-slim
ARG MICROMAMBA=mambaorg/micromamba:2

FROM ${MICROMAMBA} AS micromamba

FROM ${BASE} AS build
WORKDIR /source
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY scripts/packages.txt scripts/install-packages.sh scripts/toolchain.sh scripts/
RUN scripts/install-packages.sh driver build embedded test package && bash -e scripts/toolchain.sh
COPY . .
RUN scripts/test.sh && scripts/package.sh

FROM ${BASE}
RUN --mount=type=bind,from=build,source=/source/build,target=/built \
    apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /built/headlight_*.deb fonts-wqy-microhei && \
    apt-get clean && rm -rf /var/lib/apt/lists/*
# NVIDIA's container runtime mounts its driver when "graphics" is asked for, and this file makes EGL look for it.
RUN echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_nvidia.so.0"}}' \
    > /usr/share/glvnd/egl_vendor.d/10_nvidia.json
ENV NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility
WORKDIR /work
ENTRYPOINT ["headlight"]
CMD ["--help"]
