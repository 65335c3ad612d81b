apiVersion: v2
name: chat-ui
description: A ChatUI and nothing else, so that `helm --wait` has only its status to go by.
version: 1.0.0
