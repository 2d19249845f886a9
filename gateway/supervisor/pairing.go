package supervisor

import (
	"context"
	"errors"

	"clawx/gateway"
)

// PairingRequest is a device that wants to use the Gateway.
type PairingRequest struct {
	RequestID   string   `json:"requestId"`
	DeviceID    string   `json:"deviceId"`
	DisplayName string   `json:"displayName"`
	Platform    string   `json:"platform"`
	RemoteIP    string   `json:"remoteIp"`
	Scopes      []string `json:"scopes"`
}

// PairingRequests lists the devices that await approval.
func PairingRequests(ctx context.Context, conn gateway.Caller) ([]PairingRequest, error) {
	var list struct{ Pending []PairingRequest }
	err := conn.Call(ctx, "device.pair.list", struct{}{}, &list)
	return list.Pending, err
}

// AnswerPairing approves or rejects a request.
func AnswerPairing(ctx context.Context, conn gateway.Caller, requestID string, approve bool) error {
	method := "device.pair.reject"
	if approve {
		method = "device.pair.approve"
	}
	return conn.Call(ctx, method, map[string]string{"requestId": requestID}, nil)
}

// approveSelf approves the requests of our own device key, and no others, on our own Gateway.
func approveSelf(ctx context.Context, options gateway.Options) error {
	own := gateway.DeviceID(options.Device)
	options.Backend, options.Device = true, nil
	conn, err := gateway.Dial(ctx, options)
	if err != nil {
		return err
	}
	defer conn.Close()
	requests, err := PairingRequests(ctx, conn)
	for _, request := range requests {
		if request.DeviceID == own {
			err = errors.Join(err, AnswerPairing(ctx, conn, request.RequestID, true))
		}
	}
	return err
}
