version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gochecksumtype
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    errcheck:
      # These build a fault in place, and return it only so that calls can be chained.
      exclude-functions:
        - (*example.com/fluke/internal/lab/syntax.Error).MayMean
        - (*example.com/fluke/internal/lab/syntax.Error).WithEdit
        - (*example.com/fluke/internal/lab/syntax.Error).WithHint
    # A switch over kinds names each of them, so that a new kind cannot slip into a default.
    exhaustive:
      default-signifies-exhaustive: false
    gochecksumtype:
      default-signifies-exhaustive: false
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        everywhere:
          deny:
            - pkg: charm.land/lipgloss/v2/compat
              desc: it waits for seconds on a terminal that does not answer a colour query
        # Imports point down. Each rule lists the parts of fluke that a folder may import.
        # Tests may reach further, as when one engine checks the other.
        syntax:
          files: ["**/internal/lab/syntax/*.go", "!$test"]
          list-mode: lax
          deny: &internal [{ pkg: example.com/fluke, desc: imports point down }]
        plan:
          files: ["**/internal/lab/plan/*.go", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
        answer:
          files: ["**/internal/lab/answer/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/advice
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
        check:
          files: ["**/internal/lab/check/**", "**/internal/lab/misread/**", "**/internal/lab/mend/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/check
            - example.com/fluke/internal/lab/misread
        roll:
          files: ["**/internal/lab/roll/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
        exact:
          files: ["**/internal/lab/exact/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/budget
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/exact/
            - example.com/fluke/internal/lab/model
            - example.com/fluke/internal/lab/solve/chain
        exact-dist:
          files: ["**/internal/lab/exact/dist/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/budget
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
        exact-lower:
          files: ["**/internal/lab/exact/lower/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/budget
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/exact/dist
        exact-pool:
          files: ["**/internal/lab/exact/pool/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/budget
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/exact/dist
            - example.com/fluke/internal/lab/exact/lower
        exact-sequence:
          files: ["**/internal/lab/exact/sequence/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/budget
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/exact/dist
            - example.com/fluke/internal/lab/exact/lower
            - example.com/fluke/internal/lab/exact/pool
            - example.com/fluke/internal/lab/model
            - example.com/fluke/internal/lab/solve/chain
            - example.com/fluke/internal/lab/solve/linear
        exact-eval:
          files: ["**/internal/lab/exact/eval/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/budget
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/exact/dist
            - example.com/fluke/internal/lab/exact/lower
            - example.com/fluke/internal/lab/exact/pool
            - example.com/fluke/internal/lab/exact/sequence
        model:
          files: ["**/internal/lab/model/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/budget
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/exact/dist
            - example.com/fluke/internal/lab/exact/eval
            - example.com/fluke/internal/lab/exact/lower
            - example.com/fluke/internal/lab/exact/pool
            - example.com/fluke/internal/lab/model
            - example.com/fluke/internal/lab/solve/chain/markov
        solve:
          files: ["**/internal/lab/solve/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/budget
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/exact
            - example.com/fluke/internal/lab/model
            - example.com/fluke/internal/lab/solve
            - example.com/fluke/internal/lab/advice
        advice:
          files: ["**/internal/lab/advice/digest/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/advice
        sim:
          files: ["**/internal/lab/sim/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/roll
            - example.com/fluke/internal/lab/sim
        lab:
          files: ["**/internal/lab/*.go", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab/
        report:
          files: ["**/internal/report/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/lab$
            - example.com/fluke/internal/lab/advice
            - example.com/fluke/internal/lab/answer
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/roll
            - example.com/fluke/internal/printable
            - example.com/fluke/internal/report$
            - example.com/fluke/internal/report/show
            - example.com/fluke/internal/report/story
        games:
          files: ["**/internal/game/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/game
            - example.com/fluke/internal/printable
        referee:
          files: ["**/internal/referee/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/game
            - example.com/fluke/internal/lab$
            - example.com/fluke/internal/lab/model/compile
            - example.com/fluke/internal/lab/plan
            - example.com/fluke/internal/lab/roll
            - example.com/fluke/internal/lab/solve/best
            - example.com/fluke/internal/printable
        term:
          files: ["**/internal/term/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/game
            - example.com/fluke/internal/printable
        web:
          files: ["**/internal/web/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/game
            - example.com/fluke/internal/lab$
            - example.com/fluke/internal/lab/answer
            - example.com/fluke/internal/lab/syntax
            - example.com/fluke/internal/referee
            - example.com/fluke/internal/report
            - example.com/fluke/internal/examples
            - example.com/fluke/internal/printable
            - example.com/fluke/internal/web
        onefile:
          files: ["**/internal/onefile/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - example.com/fluke/internal/web
            - example.com/fluke/internal/packaging/notices
        leaves:
          files: ["**/internal/printable/**", "**/internal/examples/**", "**/internal/web/worker/**", "**/internal/lab/advice/*.go", "**/internal/lab/budget/**", "**/internal/lab/sim/kernel/*.go", "!$test"]
          list-mode: lax
          deny: *internal
        rules-do-no-io:
          files: ["**/internal/game/**", "!$test"]
          deny:
            - { pkg: os, desc: the rules are driven by both front ends }
            - { pkg: net, desc: the rules are driven by both front ends }
            - { pkg: time, desc: "a game is its options, seed and answers" }

formatters:
  enable:
    - gofmt
