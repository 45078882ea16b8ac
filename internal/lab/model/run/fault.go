package run

// A Fault is the panic that carries a fault of the program out of a closure.
type Fault struct{ Err error }

// Check panics with a Fault unless err is nil.
func Check(err error) {
	if err != nil {
		panic(Fault{err})
	}
}

// Catch stores the error of a Fault in err. It must be deferred.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case Fault:
		*err = cause.Err
	default:
		panic(cause)
	}
}
