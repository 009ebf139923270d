# One image for `docker run IMAGE eti ...` and for Spark's pods on Kubernetes. See docs/clusters.md.
ARG SPARK=4.3.0
FROM apache/spark:${SPARK} AS spark

FROM python:3.11-slim-bookworm AS build
ARG SPARK
COPY . /src
RUN python -m venv /opt/eti \
    && /opt/eti/bin/pip install --no-cache-dir /src "pyspark==${SPARK}" \
    && ln -s lib/python3.11/site-packages/pyspark /opt/eti/spark \
    && ln -s lib/python3.11/site-packages/jobs /opt/eti/jobs

FROM python:3.11-slim-bookworm
# Spark's scripts need ps, tini and, in a pod that runs as another user, nss_wrapper. LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends default-jre-headless libgomp1 libnss-wrapper procps tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 185 --gid 0 --create-home eti \
    && install -d -o 185 -g 0 -m 775 /data
COPY --from=build /opt/eti /opt/eti
# It starts a driver or an executor when Kubernetes asks for one, and runs any other command as it is.
COPY --from=spark /opt/entrypoint.sh /opt/decom.sh /opt/
ENV PATH=/opt/eti/bin:$PATH \
    JAVA_HOME=/usr/lib/jvm/default-java \
    SPARK_HOME=/opt/eti/spark \
    PYSPARK_PYTHON=/opt/eti/bin/python
USER 185
WORKDIR /data
ENTRYPOINT ["/opt/entrypoint.sh"]
CMD ["eti", "--help"]
