<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.clawx.ClawX</id>
  <name>ClawX</name>
  <summary>Run OpenClaw agents without a terminal</summary>
  <summary xml:lang="ja">ターミナルなしで OpenClaw エージェントを実行</summary>
  <summary xml:lang="ru">Агенты OpenClaw без терминала</summary>
  <summary xml:lang="zh">无需终端即可运行 OpenClaw 智能体</summary>
  <developer_name>The ClawX authors</developer_name>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      ClawX installs and supervises the OpenClaw Gateway, chats with your agents, shows the files they make,
      and manages models, agents, channels, skills and schedules.
    </p>
  </description>
  <url type="homepage">@HOMEPAGE@</url>
  <launchable type="desktop-id">clawx.desktop</launchable>
  <provides>
    <binary>clawx</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
