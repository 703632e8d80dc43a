// Inputs that several tests use.

import { file } from "./fixtures";

export const node = (name: string): string =>
  `apiVersion: v1\nkind: Node\nmetadata: {name: ${name}, labels: {disk: ssd}}\nstatus: {allocatable: {cpu: 4, pods: 9}}\n`;

/** Its selector misses the label of `node` by a letter, which the first fix corrects. */
export const pod = (name: string): string => `apiVersion: v1
kind: Pod
metadata:
  name: ${name}
spec:
  nodeSelector:
    disk: sdd
  containers:
  - name: main
    image: web
    env: [{name: MODE, value: production}]
`;

export const stuck = (name: string): string => `${pod(name)}---\n${node("worker")}`;

export const healthy = `${node("worker")}---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {nodeName: worker, containers: [{name: main}]}
status: {phase: Running}
`;

/** The same objects, in a text that is too large for the editor. */
export const large = (text: string): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\ndata:\n  x: ${"x".repeat(11_000)}\n---\n`.repeat(200) + text;

export const savedFile = file("tests/data/links/1-partial.txt").toString();
export const linkFragment = savedFile.slice(savedFile.indexOf("#")).trim();
