from shoutan_common.service import Service

service = Service("notify")
