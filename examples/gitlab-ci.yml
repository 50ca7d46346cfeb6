# Copy into .gitlab-ci.yml, and set the CI variable SLOOP_REPOSITORY to the address of sloop's source.
pipeline:
  image: golang:1.26
  before_script:
    - git clone --depth 1 "$SLOOP_REPOSITORY" /tmp/sloop
    - /tmp/sloop/install.sh --prefix /usr/local
  script:
    - sloop run --timeout 10m --junit report.xml -- ./pipeline.sh
  artifacts:
    when: always
    paths:
      - slurm-*.out
    reports:
      junit: report.xml
