name: prompt
on: pull_request
permissions:
  contents: read
  pull-requests: write # for the comment
jobs:
  guard:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # brings the baseline tag and the base commit
          persist-credentials: false # or an arm's program could use the token
      - id: masterwork
        uses: ./tools/masterwork
        with:
          spec: specs/guard.cue
          gates: gates/
          since: ${{ github.event.pull_request.base.sha }}
          comment: true
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - name: Write the report
        if: ${{ !cancelled() && steps.masterwork.outputs.dir != '' }}
        env:
          RUN: ${{ steps.masterwork.outputs.dir }}
        run: masterwork report "$RUN" -o "$RUN/report.html"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.masterwork.outputs.dir != '' }}
        with:
          name: masterwork-${{ steps.masterwork.outputs.verdict }}
          path: ${{ steps.masterwork.outputs.dir }}
