import ssl

from celery import Celery
from django.conf import settings

app = Celery("scansion", include=["jobs.tasks"])
app.set_default()  # for the web server's threads too
app.conf.update(
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=0,  # a message only wakes a worker; the job table decides who does what
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 2},
    )
    if settings.REDIS_URL.lower().startswith("rediss://"):
        # Kombu would otherwise accept any certificate. Options in the address itself take the place of these.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
else:
    _folder = str(settings.DATA_DIR / "broker")
    app.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="jobs.transport:Transport",
        broker_transport_options={
            "data_folder_in": _folder,
            "data_folder_out": _folder,
            "control_folder": _folder,
            "polling_interval": 0.1,
        },
    )
