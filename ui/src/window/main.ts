import { mountPage } from "../lib/mountPage";
import Window from "./Window.svelte";

mountPage(Window);
