import { useEffect, useState } from "react";
import { Navigate } from "react-router";
import { forgetAddress, rememberedAddress } from "./returning";

/** What /login shows to someone who is logged in, as they are when the provider sends them back. */
export function AfterLogin() {
  const [address] = useState(rememberedAddress);
  useEffect(forgetAddress, []);
  return <Navigate to={address} replace />;
}
