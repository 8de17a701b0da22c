FROM python:3.12-slim
RUN useradd --create-home --uid 10001 shoutan && install -d -o shoutan /data
COPY pyproject.toml requirements.lock README.md /src/
COPY cli /src/cli
COPY libs /src/libs
COPY services /src/services
RUN pip install --no-cache-dir --constraint /src/requirements.lock /src && rm -r /src
USER 10001
WORKDIR /data
ENV SHOUTAN_HOME=/data SHOUTAN_HOST=0.0.0.0 SHOUTAN_METRICS_HOST=0.0.0.0 SHOUTAN_METRICS_PORT=9100
ENTRYPOINT ["shoutan"]
