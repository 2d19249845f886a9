// Package nobus hides the session bus from the keyring library while packages initialise.
//
// That library connects in its init function: with no deadline, and by launching a bus daemon if
// it finds none. Go initialises this package first, because it imports only os and its path sorts
// earlier. Only the keychain helper process is left to connect.
package nobus

import "os"

const (
	// HelperVariable is set in the keychain helper process.
	HelperVariable = "CLAWX_KEYCHAIN_HELPER"
	// AddressVariable names the session bus.
	AddressVariable = "DBUS_SESSION_BUS_ADDRESS"
	// Nowhere is an address that fails at once.
	Nowhere = "disabled:"
)

var address, wasSet = os.LookupEnv(AddressVariable)

func init() {
	if os.Getenv(HelperVariable) == "" {
		_ = os.Setenv(AddressVariable, Nowhere)
	}
}

// Restore puts the address back. Call it from the init function of the library's importer.
func Restore() {
	if wasSet {
		_ = os.Setenv(AddressVariable, address)
	} else {
		_ = os.Unsetenv(AddressVariable)
	}
}
