package web

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"rsc.io/qr"
)

// handOutPath comes before a game's address, for the page that shows that address to a class.
const handOutPath = "/hand-out"

// A handout is a link that gives each of its visitors a game of their own.
type handout struct {
	Link    string
	Address string // the end of the link
	InFile  bool   // it leads to the single file
}

// Local reports whether only this machine can follow the link.
func (h handout) Local() bool {
	link, err := url.Parse(h.Link)
	return !strings.HasPrefix(h.Link, "http") || err == nil && isLoopback(link.Host)
}

// A qrCode is a picture, with one unit for each square.
type qrCode struct {
	Size int
	Path string // of the dark squares
}

// QR returns nil if no other device could follow the link, or it is too long for a code.
func (h handout) QR() *qrCode {
	code, err := qr.Encode(h.Link, qr.M)
	if err != nil || h.Local() {
		return nil
	}
	const margin = 4 // readers need this much blank around the code
	var path strings.Builder
	for y := range code.Size {
		for x := range code.Size {
			if code.Black(x, y) {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x+margin, y+margin)
			}
		}
	}
	return &qrCode{Size: code.Size + 2*margin, Path: path.String()}
}

func (h gameHandler) handOut(w http.ResponseWriter, r *http.Request) {
	if err := h.checkLink(r); err != nil {
		h.renderSetup(w, r, http.StatusBadRequest, err)
		return
	}
	var handouts []handout
	address := h.kind.address(h.kind.options(r))
	for _, origin := range h.origins(r) {
		handouts = append(handouts, handout{Link: origin + address, Address: address, InFile: h.table.store != nil})
	}
	render(w, http.StatusOK, page{Name: "hand-out", Title: h.kind.Title, Data: handouts})
}

// visitorsOrigin returns the start of the address by which the visitor came.
func visitorsOrigin(r *http.Request) []string { return []string{"http://" + r.Host} }

// listenersOrigins is like visitorsOrigin. But a teacher who came by localhost
// needs an address that the tablets can use, if the server listens on any.
func listenersOrigins(listening net.Addr) func(*http.Request) []string {
	return func(r *http.Request) []string {
		if others := NetworkOrigins(listening); len(others) > 0 && isLoopback(r.Host) {
			return others
		}
		return visitorsOrigin(r)
	}
}

// NetworkOrigins returns how other devices reach a server that listens on every
// network, such as "http://192.168.1.7:6174". It gives only IPv4 addresses,
// which are short enough to copy from a board.
func NetworkOrigins(listening net.Addr) (origins []string) {
	server, ok := listening.(*net.TCPAddr)
	if !ok || !server.IP.IsUnspecified() {
		return nil
	}
	addrs, _ := net.InterfaceAddrs() // if they cannot be listed, none is offered
	for _, addr := range addrs {
		if network, ok := addr.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			origins = append(origins, "http://"+(&net.TCPAddr{IP: network.IP, Port: server.Port}).String())
		}
	}
	return origins
}
