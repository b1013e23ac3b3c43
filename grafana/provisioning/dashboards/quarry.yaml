apiVersion: 1
providers:
  - name: quarry
    folder: Quarry
    type: file
    options:
      path: /var/lib/grafana/dashboards/quarry
