import { mountPage } from "../lib/mountPage";
import Popup from "./Popup.svelte";

// The app sets `window.roundedCorners` where the window supports transparency.
document.documentElement.classList.toggle("rounded-corners", "roundedCorners" in window);
mountPage(Popup);
