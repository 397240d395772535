# Several copies behind nginx, at http://HOST:8080/mathviz/. The prefix is also in nginx.conf.
name: mathviz

services:
  mathviz:
    build: ..
    deploy:
      replicas: 2
    environment:
      MATHVIZ_PREFIX: /mathviz
      MATHVIZ_WORKERS: 2
      MATHVIZ_MAX_VISITORS: 500 # for each copy
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    networks: [inside]
    restart: unless-stopped

  nginx:
    image: docker.io/library/nginx:stable
    depends_on:
      mathviz:
        condition: service_healthy
        restart: true # nginx looks the copies up only when it starts
    ports: ["8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    ulimits:
      nofile: 16384
    networks: [inside, outside]
    restart: unless-stopped

networks:
  inside:
    internal: true
  outside:
