version: 2
project_name: fluke

before:
  hooks:
    - go run ./internal/packaging .packaging
    - go run ./cmd/fluke-html .packaging/fluke.html

builds:
  - main: ./cmd/fluke
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    gcflags: [all=-dwarf=false] # -w would only throw it away
    ldflags: ["-s -w -X example.com/fluke/internal/cli.version={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - docs
      - examples
      - { src: .packaging/fluke.html, strip_parent: true }
      - { src: .packaging/NOTICES.txt, strip_parent: true }
      - { src: .packaging/man/*, dst: man, strip_parent: true }
      - { src: .packaging/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    section: games
    maintainer: The fluke authors <fluke@example.com>
    description: Play small games of chance and find out how likely things are
    contents:
      - { src: .packaging/man/*, dst: /usr/share/man/man1/ }
      - { src: .packaging/completions/fluke.bash, dst: /usr/share/bash-completion/completions/fluke }
      - { src: .packaging/completions/_fluke, dst: /usr/share/zsh/vendor-completions/_fluke }
      - { src: .packaging/completions/fluke.fish, dst: /usr/share/fish/vendor_completions.d/fluke.fish }
      - { src: .packaging/fluke.html, dst: /usr/share/fluke/fluke.html }
      - { src: .packaging/NOTICES.txt, dst: /usr/share/doc/fluke/copyright }
      - { src: README.md, dst: /usr/share/doc/fluke/README.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/fluke/CHANGELOG.md }
      - { src: docs, dst: /usr/share/doc/fluke/docs, type: tree }
      - { src: examples, dst: /usr/share/doc/fluke/examples, type: tree }

# A teacher needs only this one file, so it is also a download of its own.
release:
  extra_files:
    - glob: .packaging/fluke.html

checksum:
  extra_files:
    - glob: .packaging/fluke.html

changelog:
  disable: true
