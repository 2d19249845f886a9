package bridge

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/sessionkey"
	"clawx/gateway"
)

const listPage = 500

func (b *bridge) list(params *sdk.ListSessionsRequest) (any, error) {
	query := gateway.SessionQuery{Limit: listPage, DerivedTitles: true}
	if params.Cursor != nil {
		var err error
		if query.Offset, err = strconv.Atoi(*params.Cursor); err != nil {
			return nil, errors.New("the cursor is not one that session/list gave")
		}
	}
	conn, err := b.link.await(b.ctx)
	if err != nil {
		return nil, err
	}
	agents, err := b.catalog.agents(b.ctx, conn)
	if err != nil {
		return nil, err
	}
	var page gateway.SessionPage
	if err := conn.Call(b.ctx, "sessions.list", query, &page); err != nil {
		return nil, err
	}
	list := sdk.ListSessionsResponse{Sessions: []sdk.SessionInfo{}}
	if page.HasMore {
		list.NextCursor = new(strconv.Itoa(page.NextOffset))
	}
	for _, row := range page.Sessions {
		agent, _ := agents.Find(sessionkey.Agent(row.Key))
		info := sdk.SessionInfo{
			SessionId: sdk.SessionId(row.Key), Cwd: cmp.Or(row.Cwd, agent.Workspace),
			UpdatedAt: new(time.UnixMilli(row.UpdatedAt).UTC().Format(time.RFC3339)),
		}
		if title := sessionTitle(row); title != "" {
			info.Title = &title
		}
		if params.Cwd == nil || *params.Cwd == info.Cwd {
			list.Sessions = append(list.Sessions, info)
		}
	}
	return list, nil
}
