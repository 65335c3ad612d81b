apiVersion: v2
name: chat
description: Stands in for LibreChat's chart, with a script in place of LibreChat.
version: 1.0.0
