# The files are laid out already, and those of Node.js and OpenClaw must stay as they are.
%global __os_install_post %{nil}
%global _build_id_links none

Name: @PRODUCT@
Version: @ORDERED@
Release: 1
Summary: Desktop app for OpenClaw agents
License: MIT
URL: @HOMEPAGE@
# Most X libraries are loaded at run time, where no scan finds them.
AutoReqProv: no
Requires: libc.so.6(GLIBC_@GLIBC@)(64bit), libstdc++.so.6()(64bit), libGL.so.1()(64bit), libX11.so.6()(64bit)
Requires: libXcursor.so.1()(64bit), libXi.so.6()(64bit), libXinerama.so.1()(64bit), libXrandr.so.2()(64bit)
Requires: libXxf86vm.so.1()(64bit), ca-certificates
Recommends: google-noto-sans-cjk-fonts, google-noto-color-emoji-fonts, /usr/bin/ps, xdg-desktop-portal, xdg-utils
Conflicts: @OTHER@

%description
ClawX supervises the OpenClaw Gateway, chats with your agents, and manages
models, agents, channels, skills and schedules.
@CARRIES@

%files
%defattr(-,root,root,-)
/usr/bin/clawx
/usr/lib/clawx
/usr/share/applications/clawx.desktop
/usr/share/icons/hicolor/*/apps/clawx.*
/usr/share/metainfo/app.clawx.ClawX.metainfo.xml
%license /usr/share/doc/@PRODUCT@
