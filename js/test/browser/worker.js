import { loadPng } from "../../src/index.js";

onmessage = async ({ data }) => postMessage((await loadPng(...data)).values);
