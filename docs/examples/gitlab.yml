guard:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - CGO_ENABLED=0 GOWORK=off go build -C tools/masterwork -buildvcs=false -o /usr/local/bin/ ./cmd/masterwork
    - git fetch --force origin tag baseline
  script:
    - test -n "$OPENAI_API_KEY" || echo "OPENAI_API_KEY is not set. Is it a protected variable?"
    - masterwork gate gates/ --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - status=0
    - masterwork run specs/guard.cue --require ACCEPTED || status=$?
    - masterwork report runs/guard-* --format junit >junit.xml
    - masterwork report runs/guard-* -o report.html
    - exit "$status"
  artifacts:
    when: always
    paths: [report.html, "runs/guard-*"]
    reports:
      junit: junit.xml
