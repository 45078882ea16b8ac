package onefile

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

const enginePackage = module + "/internal/onefile/engine"

// coldPackages hold no inner loop, so they are compiled without inlining. That keeps the file under 8 MB.
var coldPackages = []string{
	"compress/...", "crypto/...", "encoding/asn1", "encoding/json", "encoding/xml", "fmt", "html/...", "image/...", "mime/...", "net/...",
	"os/...", "reflect", "regexp/...", "text/...", "time", "vendor/...", "github.com/...", "golang.org/x/...", "rsc.io/...",
	module + "/internal/lab", module + "/internal/lab/answer", module + "/internal/lab/advice",
	module + "/internal/game/...", module + "/internal/referee", module + "/internal/report/...", module + "/internal/web/...",
	module + "/internal/lab/syntax", module + "/internal/lab/check/...", module + "/internal/lab/misread", module + "/internal/lab/mend",
	module + "/internal/lab/exact/lower", module + "/internal/lab/sim/column",
}

// pieceBytes is how much of the engine each step of the progress bar stands for.
const pieceBytes = 192 << 10

// An engine is the WebAssembly module, deflated and cut into pieces of base64.
type engine struct {
	Bytes  int // once inflated
	Pieces []string
}

func compileEngine(ctx context.Context) (engine, error) {
	folder, err := os.MkdirTemp("", "fluke-html")
	if err != nil {
		return engine{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "engine.wasm")
	build := []string{"build", "-trimpath", "-ldflags=-s -w", "-o", path}
	for _, pattern := range coldPackages {
		build = append(build, "-gcflags="+pattern+"=-l")
	}
	_, err = runGo(ctx, []string{"GOOS=js", "GOARCH=wasm"}, append(build, enginePackage)...)
	if err != nil {
		return engine{}, err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return engine{}, err
	}
	return pack(wasm, flate.BestCompression)
}

func pack(data []byte, level int) (engine, error) {
	var packed bytes.Buffer
	deflater, err := flate.NewWriter(&packed, level)
	if err != nil {
		return engine{}, err
	}
	_, err = deflater.Write(data)
	err = errors.Join(err, deflater.Close())
	e := engine{Bytes: len(data)}
	for piece := range slices.Chunk(packed.Bytes(), pieceBytes) {
		e.Pieces = append(e.Pieces, base64.StdEncoding.EncodeToString(piece))
	}
	return e, err
}
